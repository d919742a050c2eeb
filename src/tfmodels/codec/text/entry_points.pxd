from tfmodels.codec.text.reader cimport TextReader
from tfmodels.codec.text.writer cimport TextWriter
