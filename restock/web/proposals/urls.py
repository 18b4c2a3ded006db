from restock.web.proposals import by_hand, cards, listing, standing

urlpatterns = [*listing.urlpatterns, *cards.urlpatterns, *by_hand.urlpatterns, *standing.urlpatterns]
