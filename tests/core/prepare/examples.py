from tests.support.examples import Example

EXAMPLES = [Example("select_bands", {"bands": ["nir", 1]})]
