from restock.web.plans import history, lines, plan, today

urlpatterns = [*today.urlpatterns, *plan.urlpatterns, *lines.urlpatterns, *history.urlpatterns]
