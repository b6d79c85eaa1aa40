import sys

from hansieve.cli import main

sys.exit(main())
