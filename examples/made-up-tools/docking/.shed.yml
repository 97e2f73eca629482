name: docking
description: Dock ligands
categories:
  - Computational chemistry
