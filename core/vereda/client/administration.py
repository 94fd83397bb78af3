from vereda.client.connection import Resource


class User(Resource):
    is_admin: bool
