---
floatValue: "-Infinity"
doubleValue: 1.0e-07
int64Value: "-3"
