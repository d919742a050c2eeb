---
features:
  feature:
    id:
      bytesList:
        value:
        - AP8=
