
/
(type.googleapis.com/tensorflow.KernelDef
AJ„—