"""ID3 Explorer. Start it with `streamlit run app.py`."""

from id3core.ui.launch import show_page

show_page()
