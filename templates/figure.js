// Series toggles and tooltips for figures.
