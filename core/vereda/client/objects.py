from vereda.client.recipes import Recipes


class ObjectMapping(Recipes):
    pass
