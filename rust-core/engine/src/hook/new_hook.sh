#!/bin/sh
# Written by `linesman hook install`.
