import os

# Read when numpy loads. Its threads would spin on the cores that take mail in, and gain little here.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
