import streamlit as st
st.title("Loop Lab")
