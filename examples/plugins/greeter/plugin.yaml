name: greeter
title: Greeter
description: Adds a sidebar button that greets you in the words you choose.
version: 1.0.0
license: Apache-2.0
