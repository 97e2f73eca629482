name: molecule_suite
description: Convert and describe molecules
categories:
  - Computational chemistry
