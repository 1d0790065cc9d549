"""The reversed LSTM that writes bars. The only package that imports torch."""
