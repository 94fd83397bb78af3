from vereda.client.recipes import Recipes


class ChangeMapping(Recipes):
    pass
