"""The bare Streamlit page that ours is measured against."""

import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Click")
st.html(f'<p id="clicks">clicked {st.session_state["clicks"]}</p>')
if file := st.sidebar.file_uploader("File"):
    import pandas as pd

    frame = pd.read_csv(file)
    st.dataframe(frame)
    st.html(f'<p id="shown">{file.name}</p>')
