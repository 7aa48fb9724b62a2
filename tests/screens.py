"""A page's tabs and widgets, without a browser."""


def open_tab(page, tab, fold=None, name="data", **held):
    """A test's app forgets the open tab at every run, so it is told again each time."""
    app = page(name, fold=fold, **held)
    run = app._run

    def on_the_tab(*arguments, **options):
        app.session_state[f"{name} tab"] = tab
        return run(*arguments, **options)

    app._run = on_the_tab
    return app.run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
