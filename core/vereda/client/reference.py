from vereda.client.recipes import Recipes


class ReferenceSampling(Recipes):
    pass
