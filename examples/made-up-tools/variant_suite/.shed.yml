name: variant_suite
description: Call and filter variants
categories:
  - Variant Analysis
