from django.contrib import admin

from .models import Customer, Line, Order


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    search_fields = ["name"]
    ordering = ["name"]


class LineInline(admin.TabularInline):
    model = Line
    # Until a row is added, the only one is the hidden template.
    extra = 0


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    autocomplete_fields = ["customer"]
    inlines = [LineInline]
    fieldsets = [
        (None, {"fields": ["reference", "customer", "status", "due", "total", "urgent", "notes"]}),
        ("Contact", {"fields": ["first_name", "last_name", "company", "email", "phone", "website"]}),
        ("Delivery", {"fields": ["street", "city", "region", "postcode", "country"]}),
        ("Advanced", {"fields": ["coupon", "tracking_code", "internal_notes"], "classes": ["collapse"]}),
    ]
