name: long_mapper
description: Map long reads
categories:
  - Next Gen Mappers
