from vereda.client.recipes import Recipes


class Teamwork(Recipes):
    pass
