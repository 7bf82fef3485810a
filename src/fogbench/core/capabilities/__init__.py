"""What a world may offer beyond its rules.

Each file here declares one capability: the name of a module in the world's package, and the
shape of that module. Code outside a world's folder asks `spec.find(CAPABILITY)` or
`spec.need(CAPABILITY)`, never which world it has.
"""
