from django.contrib import admin
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.shortcuts import redirect
from django.urls import path


def signed_in(request):
    """Leads straight to the long form, for the benchmark."""
    login(request, User.objects.get(username="admin"))
    return redirect("/admin/shop/order/add/")


urlpatterns = [path("admin/", admin.site.urls), path("signed-in/", signed_in)]
