# Builds and publishes the course at each push to main.
#
# To publish from this repository: in its Settings > Pages, set the source to GitHub Actions.
# To keep this one private: set students_repository in _config.yml, and add the secret
# STUDENTS_TOKEN here, a token that may write that repository's contents.
name: Publish the course

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    outputs:
      elsewhere: ${{ secrets.STUDENTS_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$(ls .course-lm/*.whl)[book]"
      - name: Build the site, and push the branches that students read
        run: course-lm publish
        env:
          COURSE_LM_SOURCE_VISIBILITY: ${{ github.event.repository.visibility }}
          TOKEN: ${{ secrets.STUDENTS_TOKEN || github.token }}
          GIT_CONFIG_COUNT: "1"
          GIT_CONFIG_KEY_0: credential.https://github.com.helper
          GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$TOKEN"; }; f'
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    needs: build
    if: needs.build.outputs.elsewhere != 'true'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
