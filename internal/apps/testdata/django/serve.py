"""Serves Django's admin for a small shop on a free port: serve.py DATA_FOLDER"""
import secrets
import sys
import threading
from pathlib import Path

import django
from django.conf import settings

settings.configure(
    DEBUG=True,
    SECRET_KEY=secrets.token_hex(),
    ROOT_URLCONF="shop.urls",
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(sys.argv[1], "db")}},
    # Cookies are shared between ports, and tests may run several shops in one browser.
    SESSION_COOKIE_NAME="session-" + secrets.token_hex(4),
    CSRF_COOKIE_NAME="csrf-" + secrets.token_hex(4),
    INSTALLED_APPS=[
        "django.contrib.admin",
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.messages",
        "django.contrib.sessions",
        "django.contrib.staticfiles",
        "shop",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]},
    }],
)
django.setup()

# Models can be imported only after setup.
from django.contrib.auth.models import User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from shop.models import Customer

call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("admin", password="admin-password")
for name in ["Acme Tools", "Birch Books", "Cedar Cycles", "Delta Dairy"]:
    Customer.objects.create(name=name)

server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
server.set_app(StaticFilesHandler(get_wsgi_application()))
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"running at http://127.0.0.1:{server.server_port}/", flush=True)
sys.stdin.read()  # until the test has gone
