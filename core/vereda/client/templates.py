from vereda.client.recipes import Recipes


class Templates(Recipes):
    pass
