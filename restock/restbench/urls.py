from django.urls import path

from restock.restbench import pages
from restock.restbench.api import api

urlpatterns = [
    path("", pages.leaderboard, name="restbench-leaderboard"),
    path("replays/<str:game_id>", pages.replay, name="restbench-replay"),
    path("", api.urls),
]
