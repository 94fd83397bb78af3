"""Print the OpenAPI document, from which the workspace's types are generated."""

import json

from vereda_server.app import create_api

if __name__ == "__main__":
    print(json.dumps(create_api().openapi()))
