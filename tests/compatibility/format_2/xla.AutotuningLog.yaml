---
instr:
  "@type": type.googleapis.com/tensorflow.KernelDef
  op: A
results:
- runTime: "0.000052100s"
