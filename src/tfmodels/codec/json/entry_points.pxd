from tfmodels.codec cimport tables
from tfmodels.codec.json.python_values cimport PythonWriter
from tfmodels.codec.json.reader cimport JsonReader
from tfmodels.codec.json.writer cimport JsonWriter
