import sys

from verilit.cli import main

sys.exit(main())
