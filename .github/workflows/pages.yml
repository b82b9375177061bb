# Publishes the static site on GitHub Pages. docs/site.md says how to switch it on in a fork.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install .
      - name: Build, with course/data.csv and course/lessons if they are there
        run: |
          own=()
          if [ -f course/data.csv ]; then own+=(course/data.csv); fi
          if [ -d course/lessons ]; then own+=(--lessons course/lessons); fi
          aplab site "${own[@]}" -o site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
