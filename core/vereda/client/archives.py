from vereda.client.recipes import Recipes


class Archiving(Recipes):
    pass
