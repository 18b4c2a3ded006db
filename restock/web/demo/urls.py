from django.urls import path

from restock.web.demo import buttons, tour

urlpatterns = [
    path("demo/", buttons.panel, name="demo"),
    path("demo/play/<slug:name>/", buttons.play, name="demo-play"),
    path("demo/tour/<int:step>/", tour.show, name="demo-tour"),
    path("demo/tour/end/", tour.end, name="demo-tour-end"),
]
