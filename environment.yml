# conda env create -f environment.yml, from the folder that holds this file
name: bearinglab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # pyproject.toml is the one list of packages. This brings NumPy, SciPy, numba, scikit-learn,
  # PyWavelets, matplotlib, Jupyter Book, JupyterLab, ipywidgets, nbval, vmdpy and PyEMD.
  - pip:
      - --editable .[book,dask,test]
