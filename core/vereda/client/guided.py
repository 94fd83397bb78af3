from vereda.client.recipes import Recipes


class GuidedMapping(Recipes):
    pass
