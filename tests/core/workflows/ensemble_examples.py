from functools import cache

from tests.support.examples import Example
from vereda.engine import Context
from vereda.simulate import simulate
from vereda.workflows.scene_features import SceneFeatures
from vereda.workflows.scene_masks import SceneClouds, SceneWater
from vereda.workflows.scene_voting import SceneModel

TREE = {"method": {"op": "tree"}}


@cache
def prepared():
    made, scenes = simulate(side_px=192), []
    for image in made.dates[2:5]:
        clouds = SceneClouds(shadow_buffer_m=60).run(Context(), image)
        water = SceneWater().run(Context(), image, clouds)
        features = SceneFeatures().run(Context(), image, clouds, water)
        model = SceneModel(**TREE).run(Context(), features, made.training)
        scenes.append((image, clouds, water, features, model))
    return scenes


def first(*ports):
    return lambda landscape: dict(zip(ports, prepared()[0], strict=False))


def voters(landscape):
    return {"images": [s[3] for s in prepared()], "models": [s[4] for s in prepared()]}


EXAMPLES = [
    Example("scene_clouds", inputs=first("image")),
    Example("scene_water", inputs=first("image", "clouds")),
    Example("usual_water", inputs=lambda _: {"maps": [s[2] for s in prepared()]}, fills_gaps=True),
    # Its shadow and water flags hold everywhere. The features' gaps are tested apart.
    Example("scene_features", inputs=first("image", "clouds", "water"), fills_gaps=True),
    Example("scene_model", TREE),
    Example("vote_scenes", inputs=voters, fills_gaps=True),
    Example("scene_curve", inputs=voters),
    Example("scene_trials", TREE, voters),
    Example("tidal_mismatch", TREE | {"submerged": ["Water"]}, voters),
    Example("second_stage", TREE | {"folds": 2}),
    Example("second_stage_features"),
]
