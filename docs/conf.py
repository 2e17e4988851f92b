"""Sphinx settings. From the project's root: ``sphinx-build -W -c docs . site``."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

project = "rarelearn"
copyright = "2027, the rarelearn developers"
root_doc = "docs/index"
include_patterns = ["docs/*.md", "docs/*.rst", "lessons/*.ipynb", "exercises/*.ipynb"]
exclude_patterns = ["site", ".*"]
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
extensions.append("docs.site.pages")

nb_execution_mode = "off"  # the stored outputs are the tested ones
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_default_options = {"exclude-members": "set_fit_request, set_score_request"}
default_role = "code"
napoleon_use_ivar = True

html_theme = "furo"
html_static_path = ["site/static"]
html_css_files = ["site.css"]
html_js_files = ["sliders.js"]
html_title = "rarelearn"
html_show_sourcelink = False
html_copy_source = False
