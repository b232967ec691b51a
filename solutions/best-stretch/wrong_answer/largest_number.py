"""Looks only at stretches of one number. Scores 0."""
input()
print(max(map(int, input().split())))
