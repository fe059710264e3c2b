# Builds and publishes the course at each push to main.
# Once, in the repository's Settings > Pages, set the source to GitHub Actions.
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
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$(ls .course-lm/*.whl)[book]"
      - run: course-lm build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - name: Put the students' notebooks on the branch that hosted services read
        if: hashFiles('_build/html/install/hosted.txt') != ''
        run: |
          course-lm start _build/notebooks
          cp _build/html/install/requirements.txt _build/notebooks
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git --work-tree _build/notebooks add --all
          commit=$(git -c user.name=course-lm -c user.email=course-lm@localhost \
            commit-tree "$(git write-tree)" -m "The students' notebooks")
          git push --force origin "$commit:refs/heads/student-notebooks"

  publish:
    needs: build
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
