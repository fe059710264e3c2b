title: Linear regression
author: The course_lm contributors
copyright: "2027"
logo: ""                 # a picture in this folder, such as book/logo.png

course:
  term: ""               # such as Spring 2027
  address: ""            # where the site is published; notebooks then install from there
  without_solutions: []  # ids of exercises whose solutions students do not get, or: all
  check_prose: true      # whether `course-lm refresh` checks the cells that you write
  public_notes: true     # whether students get the speaker's notes
  repository: ""         # where this folder is on GitHub: https://github.com/OWNER/NAME
  students_repository: ""  # a second, public one for the site, so that the first can be private
  # Links that open each chapter in a hosted service. They need the address and a public repository.
  colab: false
  binder: false
  jupyterhub: ""         # its address; it must have nbgitpuller

# The rest seldom needs changing.
only_build_toc_files: true
exclude_patterns: [".*", "_build"]

execute:
  # For a plain `jupyter-book build .`, whose own cache would miss a change to the module.
  # `course-lm build` runs the notebooks itself.
  execute_notebooks: force
  timeout: 300

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - course_lm.publishing.theme
  config:
    autodoc_typehints: none
    autodoc_member_order: bysource
    html_context:
      default_mode: auto
    napoleon_use_param: false
    myst_heading_anchors: 3
    nb_merge_streams: true
    html_theme_options:
      extra_footer: Text under CC BY 4.0, code under MIT. Each data card gives its own terms.
      navbar_persistent: []
      use_download_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
