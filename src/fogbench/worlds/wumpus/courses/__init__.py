"""Our side of the interfaces of UC Irvine's shell and Holder's simulator.

`forms.py` tells which interface a student's file has. Python agents are called from
`python_agents.py`. Java and C++ agents are built together with the files in `sources/`.
"""
