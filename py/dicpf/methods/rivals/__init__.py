"""The ten methods that the paper sets beside its own, a file for each family.

The four that ask a third party follow the scripts of Hu, Liu, Wang and Lan (ICDM 2019), solved to the end.
The other six follow the ideas of the papers that they name, with our own settings: none were published.
"""
