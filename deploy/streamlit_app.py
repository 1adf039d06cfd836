"""The page for a public host, with the smaller limits. See docs/hosting.md."""

import os
import sys
from pathlib import Path

os.environ.setdefault("ID3_LIMITS", "public")
if (root := str(Path(__file__).resolve().parent.parent)) not in sys.path:
    sys.path.append(root)

from id3core.ui.launch import show_page

show_page()
