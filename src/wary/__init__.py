"""wary"""
