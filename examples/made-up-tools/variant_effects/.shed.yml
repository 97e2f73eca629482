name: variant_effects
description: Annotate variants
categories:
  - Variant Analysis
