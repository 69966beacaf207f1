#!/usr/bin/env bash
# Runs the Python module's tests with the first Python that has NumPy and pytest.
export PYTHONPATH=$BINARY_DIR/python PYTHONDONTWRITEBYTECODE=1
for python in python3 /usr/bin/python3; do
    if "$python" -c 'import numpy, pytest' 2>/dev/null; then
        exec "$python" -m pytest --quiet -p no:cacheprovider "$SOURCE_DIR/python/tests"
    fi
done
echo "no Python has both numpy and pytest"
exit 77
