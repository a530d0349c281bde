from .executables import BrowserSettings as BrowserSettings
from .executables import find_browser as find_browser
from .launch import log_in as log_in
